// Starts `verify lsp`, and draws the marks that it sends.
const path = require("path");
const vscode = require("vscode");
const { LanguageClient, State } = require("vscode-languageclient/node");

const FILES = "**/*.{proof,md,markdown,mdx,qmd,rmd,Rmd,tex,sty,cls}";
const COLOURS = { good: "charts.green", bad: "editorError.foreground", open: "editorWarning.foreground" };

const decoration = vscode.window.createTextEditorDecorationType({ after: { margin: "0 0.2em 0 0.6em" } });
const marks = new Map(); // by URI, the latest `$/verify/marks`
let client;
let restarting = Promise.resolve();

function toneOf(mark) {
  return mark.verdict === "unknown" || mark.verdict === "conditional" ? "open" : mark.passes ? "good" : "bad";
}

// Marks are of one version of a text, so none outlives an edit.
function draw() {
  for (const editor of vscode.window.visibleTextEditors) {
    const known = marks.get(editor.document.uri.toString());
    const current = known && known.version === editor.document.version ? known.marks : [];
    const shown = current.filter((mark) => mark.verdict !== "pending").map((mark) => {
      const end = new vscode.Position(mark.range.end.line, mark.range.end.character);
      const after = { contentText: mark.label, color: new vscode.ThemeColor(COLOURS[toneOf(mark)]) };
      return { range: new vscode.Range(end, end), renderOptions: { after } };
    });
    editor.setDecorations(decoration, shown);
  }
}

// In an untrusted workspace no setting of the workspace counts, and no path leads into it.
function programOf(settings, home) {
  const program = settings.get("path");
  if (path.basename(program) === program) return program;
  const folder = vscode.workspace.isTrusted && vscode.workspace.workspaceFolders?.[0];
  return path.resolve(folder ? folder.uri.fsPath : home, program);
}

async function restart(home) {
  await deactivate();
  const settings = vscode.workspace.getConfiguration("verify");
  const command = programOf(settings, home);
  // Windows looks for a program in the working folder too.
  const server = { command, args: ["lsp", "--timeout", String(settings.get("timeout"))], options: { cwd: home } };
  client = new LanguageClient("verify", "verify", server, {
    documentSelector: [
      { scheme: "file", pattern: FILES },
      ...["proof", "markdown", "latex"].map((language) => ({ scheme: "untitled", language })),
    ],
    initializationOptions: { marks: "notification", scan: settings.get("scan") },
    middleware: {
      // VS Code shows a hint as three faint dots, and does not list it.
      handleDiagnostics(uri, diagnostics, next) {
        for (const each of diagnostics) each.severity = Math.min(each.severity, vscode.DiagnosticSeverity.Information);
        next(uri, diagnostics);
      },
    },
  });
  client.onNotification("$/verify/marks", (news) => {
    marks.set(vscode.Uri.parse(news.uri).toString(), news);
    draw();
  });
  client.onDidChangeState(({ newState }) => {
    if (newState !== State.Running) marks.clear();
    draw();
  });
  await client.start().catch(() => {
    vscode.window.showErrorMessage(`verify: \`${command}\` did not start. Install verify-proofs, or set verify.path.`);
  });
}

function activate(context) {
  const again = () => (restarting = restarting.then(() => restart(context.extensionPath)));
  context.subscriptions.push(
    decoration,
    vscode.commands.registerCommand("verify.restart", again),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("verify") && again()),
    vscode.workspace.onDidGrantWorkspaceTrust(again),
    vscode.workspace.onDidChangeTextDocument(draw),
    vscode.workspace.onDidCloseTextDocument((document) => marks.delete(document.uri.toString())),
    vscode.window.onDidChangeVisibleTextEditors(draw),
  );
  return again();
}

async function deactivate() {
  if (client?.isRunning()) await client.stop().catch(() => {});
}

module.exports = { activate, deactivate };
