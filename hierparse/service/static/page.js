const $ = (selector) => document.querySelector(selector);
let shown; // the request whose answer is on the page
let chosen = ""; // a file's text, with the line endings that a text area drops
let running = new AbortController();

async function call(path, options) {
  const response = await fetch(path, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("the service does not answer. Is it still running?");
  });
  if (response.ok) return response;
  const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Error(isOurs ? await response.text() : `the server answered ${response.status} ${response.statusText}`);
}

function post(request, output, signal) {
  const headers = { "Content-Type": "application/json" };
  return call("parse", { method: "POST", headers, body: JSON.stringify({ ...request, output }), signal });
}

// Shows progress and errors. A new task ends the one before it.
async function working(message, task) {
  running.abort();
  const { signal } = (running = new AbortController());
  const show = (status, error = "") => {
    [$("#status").textContent, $("#error").textContent] = [status, error];
  };
  show(message);
  $("progress").hidden = false;
  const timer = setInterval(async () => {
    const health = await call("health", { signal }).then((response) => response.json()).catch(() => null);
    if (!health || signal.aborted || $("progress").hidden) return;
    const [language] = health.loading;
    show(language ? `Loading the model for ${language}. Its first use downloads it, which takes minutes…` : message);
  }, 500);
  try {
    show(await task(signal));
  } catch (error) {
    if (!signal.aborted) show("", `That did not work: ${error.message}`);
  } finally {
    clearInterval(timer);
    if (!signal.aborted) $("progress").hidden = true;
  }
}

async function parse(signal) {
  $("#result").hidden = true;
  const typed = $("#text").value;
  const text = chosen.replace(/\r\n?/g, "\n") === typed ? chosen : typed;
  if (!text.trim()) throw new Error("there is no text yet. Paste some, or choose a file.");
  const request = { documents: [{ id: "text", text }], ...JSON.parse($("#language").value) };
  const html = await (await post(request, "html", signal)).text();
  // The service has escaped the text, and a parsed document runs no script.
  const sentences = new DOMParser().parseFromString(html, "text/html").querySelectorAll("article");
  $("main").replaceChildren(...sentences);
  shown = request;
  $("#result").hidden = false;
  return sentences.length === 1 ? "1 sentence" : `${sentences.length} sentences`;
}

async function textOf(file) {
  if (/\.(?!txt$)\w+$/i.test(file.name)) {
    throw new Error(`${file.name} is not a .txt file. Paste its text, or use the command hierparse parse.`);
  }
  if (file.size > 8 << 20) throw new Error(`${file.name} is too large. Use the command hierparse parse.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2)] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8, or paste its text.`);
  }
}

$("form").addEventListener("submit", (event) => {
  event.preventDefault();
  working("Parsing…", parse);
});
$("#text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("form").requestSubmit();
});
$("#file").addEventListener("change", ({ target: { files: [file] } }) => {
  if (!file) return;
  working("Parsing…", async (signal) => {
    $("#text").value = chosen = await textOf(file);
    return parse(signal);
  });
});
for (const button of document.querySelectorAll("[data-output]")) {
  const { output } = button.dataset;
  button.addEventListener("click", () =>
    working("Preparing the file…", async (signal) => {
      const href = URL.createObjectURL(await (await post(shown, output, signal)).blob());
      Object.assign(document.createElement("a"), { href, download: `parsed.${output}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      return `Downloaded parsed.${output}`;
    }),
  );
}

call("languages")
  .then((response) => response.json())
  .then((choices) => $("#language").append(...choices.map(({ name, ...c }) => new Option(name, JSON.stringify(c)))))
  .catch((error) => ($("#error").textContent = `That did not work: ${error.message}`));
