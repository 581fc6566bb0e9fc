/** Runs the service, and a provider for it, as processes of their own. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';

const { EXAMPLE, SERVICE_DIRECTORY, JAVA_HOME } = process.env;
/** These processes are short-lived, so the optimizing compiler would only slow them down. */
const QUICK_START = { JDK_JAVA_OPTIONS: '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC' };

export class Service {
  passwords = {};
  errors = [];
  url;
  #process;

  /** A later start takes the port of the first. Without a provider, the model is the script. */
  async start(provider) {
    const properties = [
      `--server.port=${this.url ? new URL(this.url).port : 0}`,
      `--service.directory=${basename(SERVICE_DIRECTORY)}`,
      // Commands survive a restart wherever the tests themselves run.
      '--spring.main.cloud-platform=none',
      ...(provider ? [`--spring.ai.anthropic.base-url=${provider.url}`] : []),
    ];
    this.#process = spawn(join(EXAMPLE, 'run'), properties, {
      cwd: dirname(SERVICE_DIRECTORY),
      env: { ...process.env, ...QUICK_START, ANTHROPIC_API_KEY: provider ? 'not-a-real-key' : '' },
      stdio: ['ignore', 'pipe', 'inherit'],
      // It gets a process group of its own, as it would from a terminal's shell.
      detached: true,
    });
    const started = this.#process;
    process.on('exit', () => started.kill());
    this.url = await new Promise((resolve, reject) => {
      started.on('exit', code => reject(new Error(`The service ended with ${code}.`)));
      createInterface(started.stdout).on('line', line => {
        const [, user, password] = line.match(/^User (\w+) has the password (\w+)$/) ?? [];
        if (user) this.passwords[user] = password;
        else if (line.startsWith('Open ')) resolve(line.slice('Open '.length));
        else console.log(line);
        if (line.includes(' ERROR ')) this.errors.push(line);
      });
    });
  }

  async stop(signal = 'SIGTERM') {
    if (this.#process?.kill(signal)) await once(this.#process, 'exit');
  }

  /** Signals the whole process group, as a terminal does. */
  async pressCtrlC() {
    process.kill(-this.#process.pid, 'SIGINT');
    await once(this.#process, 'exit');
  }
}

export class Provider {
  url;
  #process;
  #lines;

  async start() {
    const classes = [join(EXAMPLE, '../../host/fake-provider/target/classes'), readFileSync(join(EXAMPLE, 'target/classpath'))];
    const source = join(EXAMPLE, 'src/test/java/dev/simmer/examples/service/TroubledProvider.java');
    this.#process = spawn(JAVA_HOME ? join(JAVA_HOME, 'bin/java') : 'java', ['-cp', classes.join(':'), source], {
      env: { ...process.env, ...QUICK_START },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    this.#lines = createInterface(this.#process.stdout)[Symbol.asyncIterator]();
    this.url = (await this.#lines.next()).value;
    await this.behave('works');
  }

  async behave(behaviour) {
    this.#process.stdin.write(`${behaviour}\n`);
    await this.#lines.next();
  }

  stop() {
    this.#process?.kill();
  }
}
