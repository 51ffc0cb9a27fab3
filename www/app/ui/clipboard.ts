import { announce } from "../model/notices.ts";

export async function copy(content: string, what: string, remark = ""): Promise<void> {
  // Browsers offer the clipboard only over HTTPS.
  if (!isSecureContext) return void prompt(`Copy the ${what}${remark}:`, content);
  await navigator.clipboard.writeText(content);
  announce(`Copied the ${what}${remark}`);
}
