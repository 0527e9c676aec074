// node three.js THREE FOLDER VIEW PICTURE.png: has Chromium draw FOLDER/town.glb with three.html, from a local server.
const { spawn } = require("child_process");
const fs = require("fs");
const http = require("http");
const path = require("path");
const { buffer } = require("stream/consumers");

const [three, folder, view, picture] = process.argv.slice(2);
const PATIENCE_MS = 600000;
const pages = { "/": path.join(__dirname, "three.html"), "/town.glb": path.join(folder, "town.glb") };
let browser;

function finish(failure) {
  if (failure) console.error(`three.js: ${failure}`);
  browser.removeAllListeners("exit").on("exit", () => process.exit(failure ? 1 : 0));
  if (!browser.kill()) process.exit(1);
}

const server = http.createServer(async (request, response) => {
  const name = new URL(request.url, "http://localhost").pathname;
  if (name === "/view") return response.end(view);
  if (name === "/error") return finish(String(await buffer(request)));
  if (name === "/picture") {
    fs.writeFileSync(picture, await buffer(request));
    return finish();
  }
  const file = name.startsWith("/three/") ? path.join(three, name.slice("/three/".length)) : pages[name];
  if (!file || !fs.existsSync(file)) return response.writeHead(404).end();
  response.setHeader("Content-Type", file.endsWith(".js") ? "text/javascript" : "text/html");
  response.end(fs.readFileSync(file));
});

server.listen(0, "127.0.0.1", () => {
  const options = ["--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-watchdog"];
  options.push("--disable-background-networking", `--user-data-dir=${path.join(folder, "chromium")}`);
  if (process.getuid() === 0) options.push("--no-sandbox"); // Chromium refuses to start as root without it.
  browser = spawn("chromium", [...options, `http://127.0.0.1:${server.address().port}/`], { stdio: "ignore" });
  browser.on("exit", () => finish("Chromium ended with no picture"));
  setTimeout(() => finish("no picture came"), PATIENCE_MS);
});
