/** Requests to the service. */

/** The user whom this page was loaded for. The service refuses its requests for anyone else. */
let user;

function urlOf(path) {
  const url = new URL(path, location.href);
  if (user) url.searchParams.set('as', user);
  return url;
}

/** Returns the JSON of the answer, if it has any. A failure has the service's reason and the status. */
async function request(path, options) {
  const response = await fetch(urlOf(path), options).catch(() => {
    throw new Error('The service cannot be reached. Try again in a moment.');
  });
  const body = await response.json().catch(() => undefined);
  if (response.ok) return body;
  if (user && [401, 403].includes(response.status)) await leaveIfSignedOut();
  const error = new Error(body?.detail ?? `The service answered ${response.status}.`);
  throw Object.assign(error, { status: response.status });
}

/** Starts afresh if the user has signed out, or someone else has signed in, in another tab. */
export async function leaveIfSignedOut() {
  const response = await fetch(urlOf('api/me')).catch(() => undefined);
  if ([401, 403].includes(response?.status)) location.replace('.');
}

export async function whoAmI() {
  const me = await get('api/me');
  user = me.user;
  return me;
}

export const get = path => request(path);

/** Spring Security takes a POST only with the token that it left in a cookie. */
export function post(path, body) {
  const token = document.cookie.match(/(?:^|; )XSRF-TOKEN=([^;]*)/)?.[1];
  return request(path, { method: 'POST', headers: { 'X-XSRF-TOKEN': token }, body });
}

export const connect = path => new WebSocket(urlOf(path).href.replace(/^http/, 'ws'));
