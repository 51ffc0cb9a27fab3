// Asks what to do with files that were dropped on an open landscape.
import { html, type TemplateResult } from "lit-html";
import { X } from "lucide";
import { type Choice, type Offer, offer } from "../model/files/offer.ts";
import { button, menu } from "./controls.ts";
import { focusLandscape } from "./focus.ts";
import { thumbnail } from "./thumbnail.ts";

export const focusOffer = (): void => document.querySelector<HTMLElement>(".offer .choices > *")?.focus();

/** The focus goes back to the landscape, since the card has gone. */
export function closeOffer(): void {
  const hadFocus = document.activeElement?.closest(".offer");
  offer.value = undefined;
  if (hadFocus) focusLandscape();
}

function take(choice: Choice | undefined): void {
  closeOffer();
  choice?.take();
}

export function offerCard({ file, title, message, isNews, choices }: Offer): TemplateResult {
  const { likely, others } = choices();
  const options = others.map((choice): [Choice, string] => [choice, choice.name]);
  const choiceButton = (choice: Choice, rank: number): TemplateResult =>
    button(choice.name, () => take(choice), { look: rank === 0 && !isNews ? "primary" : undefined });
  return html`<section class="card notice offer" aria-label="Dropped files">
    <header>${thumbnail(file)}<div role="status"><strong class="name">${title}</strong><p class="note">${message}</p></div>
      ${button("Dismiss", closeOffer, { icon: X, look: "icon" })}</header>
    <div class="choices">${likely.map(choiceButton)}
      ${others.length > 0 ? menu<Choice | undefined>("Other uses", { value: undefined, set: take }, [[undefined, "Other uses…"], ...options], true) : undefined}
    </div>
  </section>`;
}
