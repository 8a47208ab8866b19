// Starts `nugara lsp` for .lud files. The server does all the rest, colours included.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
exports.activate = () => {
  const settings = workspace.getConfiguration("nugara");
  /** @type {string[]} */
  const folders = settings.get("defines", []);
  const args = ["lsp", ...folders.flatMap((folder) => ["--defines", folder])];
  const server = { command: settings.get("path", "nugara"), args };
  client = new LanguageClient("nugara", "Nugara", server, {
    documentSelector: [{ language: "lud" }],
  });
  return client.start();
};

/** @returns {Promise<void> | undefined} */
exports.deactivate = () => client?.stop();
