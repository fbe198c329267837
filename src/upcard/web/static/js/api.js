// Requests to the server. A refusal becomes an error whose message is fit to show.

async function request(path, options) {
  let response;
  try {
    response = await fetch(`/api/${path}`, options);
  } catch {
    throw new Error("The server can't be reached. Nothing is lost: start it again, and carry on.");
  }
  const body = await response.json().catch(() => null);
  if (response.ok) return body;
  const reason = body?.error ?? `the server answered ${response.status}`;
  throw Object.assign(
    new Error(reason[0].toUpperCase() + reason.slice(1) + (/[.?]$/.test(reason) ? "" : ".")),
    { status: response.status },
  );
}

export const query = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value));
export const get = (path, values = {}) => request(`${path}?${query(values)}`);
export const post = (path, body = {}) =>
  request(path, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
export const upload = (path, values, file) =>
  request(`${path}?${query(values)}`, { method: "POST", body: withinLimit(file) });

export function withinLimit(file) {
  if (file.size > 1e6) throw new Error(`${file.name} is larger than the limit of 1 MB.`);
  return file;
}
