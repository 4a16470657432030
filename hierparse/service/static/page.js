// The form, and its requests. viewer.js has `$` and shows the trees.
const MAX_BYTES = Number($("form").dataset.maxBytes);
const TOO_LARGE = `is over the limit of ${MAX_BYTES >> 20} MiB. Parse it in parts, or use the command hierparse parse.`;
let conllu; // of the trees on the page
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

function complain(error) {
  $("#error").textContent = `That did not work: ${error.message}`;
}

// Without a message, the work has ended.
function showWork(message = "", done = 0, words = 0) {
  $("#status").textContent = message;
  $("progress").hidden = $("#cancel").hidden = !message;
  if (words) $("progress").value = done / words;
  else $("progress").removeAttribute("value");
}

function showProgress({ done, words, loading, downloaded }) {
  if (downloaded) showWork(`Downloading the model for ${loading}: ${Math.round(downloaded / 1e6)} MB so far. This happens once.`);
  else if (loading) showWork(`Loading the model for ${loading}…`);
  else if (words) showWork(`Parsed ${done.toLocaleString("en")} of ${counted(words, "word")}…`, done, words);
}

// Parses what `read` gives, and returns it if that worked. A new parse ends the one before it.
async function parse(read) {
  running.abort();
  const { signal } = (running = new AbortController());
  const ticket = crypto.getRandomValues(new Uint32Array(4)).join("-");
  let timer = setInterval(async () => {
    const progress = await call(`page/progress?ticket=${ticket}`, { signal }).then((response) => response.json()).catch(() => null);
    if (progress && timer && !signal.aborted) showProgress(progress);
  }, 500);
  $("#error").textContent = "";
  showWork("Reading the text…");
  try {
    const text = await read();
    const body = new Blob([text]);
    if (body.size > MAX_BYTES) throw new Error(`the text ${TOO_LARGE}`);
    $("#result").hidden = true;
    const query = `${$("#language").value}&ticket=${ticket}${$("#lines").checked ? "&lines" : ""}`;
    show(await (await call(`page/parse?${query}`, { method: "POST", body, signal })).json());
    return text;
  } catch (error) {
    if (!signal.aborted) complain(error);
  } finally {
    timer = clearInterval(timer);
    if (!signal.aborted) showWork();
  }
}

function show(answer) {
  conllu = new Blob([answer.conllu]);
  // The service has escaped the text, and a parsed document runs no script.
  $("main").replaceChildren(...$("main", new DOMParser().parseFromString(answer.html, "text/html")).children);
  $("#result").hidden = false;
  const isDetected = $("#language").selectedIndex === 0;
  const note = isDetected ? ` in ${answer.language} (detected)` : ` parsed as ${answer.language}`;
  showTrees(answer.language ? note : isDetected ? " in a language that could not be told" : "");
  if (answer.looks_like) {
    $("#error").textContent =
      `This text looks like ${answer.looks_like}, but it was parsed as ${answer.language}. ` +
      "If that is wrong, choose its language or Detect, and parse it again.";
  }
}

function typedText() {
  const typed = $("#text").value;
  if (!typed.trim()) throw new Error("there is no text yet. Paste some, or choose a file.");
  return chosen.replace(/\r\n?/g, "\n") === typed ? chosen : typed;
}

async function textOf(file) {
  if (/\.(?!txt$)\w+$/i.test(file.name)) {
    throw new Error(`${file.name} is not a .txt file. Paste its text, or use the command hierparse parse.`);
  }
  if (file.size > 2 * MAX_BYTES) throw new Error(`${file.name} ${TOO_LARGE}`); // UTF-16 may shrink by half
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2)] ?? "utf-8";
  let text;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8, or paste its text.`);
  }
  if (!text.trim()) throw new Error(`${file.name} has no text.`);
  return text;
}

function save(blob, download) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

$("form").addEventListener("submit", (event) => {
  event.preventDefault();
  parse(typedText);
});
$("#text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("form").requestSubmit();
});
$("#file").addEventListener("change", async ({ target }) => {
  const [[file], typed] = [target.files, $("#text").value];
  target.value = ""; // or choosing the same file again would be no change
  const text = file && (await parse(() => textOf(file)));
  if (text && $("#text").value === typed) $("#text").value = chosen = text;
});
$("#cancel").addEventListener("click", () => {
  running.abort();
  showWork();
  $("#status").textContent = "Cancelled.";
  $("#parse").focus();
});
$("#conllu").addEventListener("click", () => save(conllu, "parsed.conllu"));
$("#workbook").addEventListener("click", async ({ target: button }) => {
  if (button.ariaBusy) return;
  const label = button.textContent;
  [button.ariaBusy, button.textContent] = ["true", "Making the workbook…"];
  try {
    // A parse is many times as long as its text, and fits in a request only if it is compressed.
    const body = await new Response(conllu.stream().pipeThrough(new CompressionStream("gzip"))).blob();
    save(await (await call("page/workbook", { method: "POST", body })).blob(), "parsed.xlsx");
  } catch (error) {
    complain(error);
  }
  [button.ariaBusy, button.textContent] = [null, label];
});
