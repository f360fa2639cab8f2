// Calls the engine's routes, for the project on show.

export const projectInAddress = () => new URLSearchParams(location.search).get("project");

let project = projectInAddress();

/** Takes up the project that the address names, and says whether it is another. Calls never follow the address by
 * themselves, since it changes before the page does. */
export function followAddress() {
  const before = project;
  project = projectInAddress();
  return project !== before;
}

/**
 * @template {keyof Answers} Route
 * @param {Route} route
 * @param {object} [fields]
 * @returns {Promise<Answers[Route]>}
 */
export async function call(route, fields) {
  const body = JSON.stringify({ ...fields, project });
  const request = { method: "POST", headers: { "content-type": "application/json" }, body };
  const response = await fetch(`api/${route}`, request).catch(() => {
    throw new Error("The dashboard has stopped. Run `sayonce ui` again, and open its new address.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** Has everything on show read the store again. */
export const changed = () => dispatchEvent(new Event("storechange"));

/** Makes a test of whether a value differs from the last. A needless redraw could take a button from under a click. */
export function changeTest() {
  let last = "";
  return (/** @type {unknown} */ value) => last !== (last = JSON.stringify(value));
}
