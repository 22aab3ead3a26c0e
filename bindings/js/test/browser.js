// Usage: node browser.js FOLDER. Serves the folder, and prints the text that its page.html shows in Chromium.

import { launch, serve, textAt } from "./chromium.js";

const browser = await launch();
try {
  const text = await textAt(browser, `${await serve(process.argv[2])}/page.html`);
  console.log(text.replace(/ +$/gm, "").trimEnd());
} finally {
  await browser.close();
}
