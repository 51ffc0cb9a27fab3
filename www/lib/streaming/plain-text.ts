/** Tile sets give their attribution as HTML. A parsed document runs and fetches nothing. */
export function plainTextOf(html: unknown): string | undefined {
  if (typeof html !== "string") return undefined;
  const { body } = new DOMParser().parseFromString(html, "text/html");
  for (const code of body.querySelectorAll("script, style")) code.remove();
  return body.textContent.replace(/\s+/g, " ").trim();
}
