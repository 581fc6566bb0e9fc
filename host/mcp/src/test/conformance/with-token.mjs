// The conformance suite cannot send a token, so this proxy on loopback adds one and changes nothing else.
// Usage: node with-token.mjs SERVER-URL. It prints its own URL.
import http from 'node:http';

const server = new URL(process.argv[2]);
const proxy = http.createServer((request, response) => {
  const headers = [...request.rawHeaders, 'Authorization', `Bearer ${process.env.SIMMER_MCP_TOKEN}`];
  const onward = http.request(server, { method: request.method, headers, agent: false }, answer => {
    response.writeHead(answer.statusCode, answer.rawHeaders).flushHeaders();
    answer.pipe(response);
  });
  onward.on('error', () => response.destroy());
  response.on('close', () => onward.destroy());
  request.pipe(onward);
});
proxy.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${proxy.address().port}/mcp`));
