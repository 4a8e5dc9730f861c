// node validate_gltf.js FILE...: prints the errors that Khronos's validator finds, and fails if there are any.
// LODBENCH_VALIDATOR names the folder of its package.
const validator = require(process.env.LODBENCH_VALIDATOR), fs = require('fs');

(async () => {
    for (const file of process.argv.slice(2)) {
        const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {maxIssues: 0});
        for (const issue of report.issues.messages.filter(issue => issue.severity === 0).slice(0, 5))
            console.log(`${file}: ${issue.pointer}: ${issue.message}`);
        if (report.issues.numErrors)
            process.exitCode = 1;
    }
})();
