// Requests to this site, with failures turned into words that a page can show.

class RequestFailed extends Error {
  /** `status` is 0 where no answer came. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** Like `fetch`, but it takes `json` for a body and throws RequestFailed unless the answer is a success. */
export async function request(url, { json, headers, ...options } = {}) {
  headers = { "X-Requested-With": "fetch", "Accept-Language": document.documentElement.lang, ...headers };
  if (json !== undefined) {
    headers["Content-Type"] = "application/json";
    options = { method: "POST", body: JSON.stringify(json), ...options };
  }
  const { offline, failed, tooLarge } = document.body.dataset;
  const response = await fetch(url, { headers, ...options }).catch(() => {
    throw new RequestFailed(offline, 0);
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  throw new RequestFailed(detail ?? (response.status === 413 ? tooLarge : failed), response.status);
}

export async function requestJson(url, options) {
  return (await request(url, options)).json();
}

/** Returns the element with this id in a page that the server sent. */
export async function elementOf(response, id) {
  return new DOMParser().parseFromString(await response.text(), "text/html").getElementById(id);
}
