// Runs the Khronos glTF validator on the given files. An error or a warning fails.
const fs = require("fs");
const path = require("path");
const validator = require("gltf-validator");

async function main() {
  for (const file of process.argv.slice(2)) {
    const { issues } = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { maxIssues: 0 });
    console.log(`${path.basename(file)}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
    for (const issue of issues.messages.filter((each) => each.severity <= 1).slice(0, 10)) {
      console.log(`  ${issue.code} at ${issue.pointer}: ${issue.message}`);
      process.exitCode = 1;
    }
  }
}

main();
