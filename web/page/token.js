// The server's token. It comes in the printed link, and is taken out of the address before anything can copy that.
//
// It is kept in local storage, which belongs to this host and port. A cookie would go to every port of the host, and
// so to other users' servers.

const KEY = 'token';

const address = new URL(location.href);
const linked = address.searchParams.get(KEY);
if (linked !== null) {
  address.searchParams.delete(KEY);
  history.replaceState(null, '', address);
}

/** Serves where the browser allows no storage. */
let accepted = '';

/**
 * An old or made-up link must not replace a token that works.
 * @param {string} token
 */
async function keepIfRight(token) {
  const status = await fetch('api/status', { headers: { authorization: `token ${token}` } });
  if (!(await status.json()).authorized) return;
  accepted = token;
  localStorage.setItem(KEY, token);
}

const checked = linked && keepIfRight(linked).catch(() => {});

/** It is read each time, so that opening the link in one tab serves the others. */
function stored() {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

/** @returns {Promise<Record<string, string>>} */
export async function authorization() {
  await checked;
  const token = stored() ?? accepted;
  return token ? { authorization: `token ${token}` } : {};
}
