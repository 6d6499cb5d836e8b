// Every page works without this script. It adds live updates, local times and shortcuts.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function showLocalTimes() {
  for (const time of all("time[data-style]")) {
    const style = { date: { dateStyle: "medium" }, clock: { timeStyle: "medium" } }[time.dataset.style];
    const options = style ?? { dateStyle: "medium", timeStyle: "short" };
    time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, options);
  }
}

async function fetchText(url) {
  const response = await fetch(url);
  if (!response.ok || response.redirected) throw new Error(`HTTP ${response.status}`);
  return response.text();
}

async function refresh() {
  const page = new DOMParser().parseFromString(await fetchText(location.href), "text/html");
  if (document.querySelector("details[open]")) return false; // an editor is choosing
  const focused = document.activeElement.id;
  const known = new Set(all(".item").map((item) => item.dataset.id));
  for (const region of all("[data-live]", page)) {
    const shown = document.getElementById(region.id);
    if (focused || !shown.contains(document.activeElement)) shown.replaceWith(region);
  }
  for (const item of all(".item")) item.classList.toggle("fresh", !known.has(item.dataset.id));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  showLocalTimes();
  return true;
}

// A listing has a version that is cheap to ask for. Other live pages are fetched whole, less often.
async function keepLive({ watch, version }) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, watch ? 500 : 3000));
    if (document.hidden) continue;
    let online = true;
    try {
      const latest = watch && (await fetchText(watch));
      if ((!watch || latest !== version) && (await refresh())) version = latest;
    } catch {
      online = false;
    }
    document.body.classList.toggle("offline", !online);
    document.getElementById("offline").hidden = online;
  }
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    const menu = document.querySelector("details[open]");
    menu?.removeAttribute("open");
    menu?.querySelector("summary").focus();
  }
  if (event.target.matches("input, textarea, select") || event.ctrlKey || event.metaKey) return;
  if (event.key === "/") {
    event.preventDefault();
    document.getElementById("q").focus();
  }
  const step = { j: 1, k: -1 }[event.key];
  if (step) {
    const rows = all("[data-row]");
    const current = rows.findIndex((row) => row.contains(document.activeElement));
    rows[Math.max(current + step, 0)]?.querySelector("a").focus();
  }
});

document.addEventListener("click", (event) => {
  for (const menu of all("details[open]")) if (!menu.contains(event.target)) menu.open = false;
});

// A sign-in link carries the token after "#", which a browser never sends or logs.
const token = document.getElementById("token");
if (token && location.hash.startsWith("#token=")) {
  token.value = decodeURIComponent(location.hash.slice("#token=".length));
  history.replaceState(null, "", location.pathname + location.search);
}

showLocalTimes();
if (document.querySelector("[data-live]")) keepLive(document.body.dataset);
