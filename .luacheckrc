std = "lua54"
max_line_length = 120
exclude_files = { "build", "tests/release/0.1" }

-- Definitions for the editor name their arguments and never use them.
files["scripts/types"] = { unused = false, unused_args = false }

-- The document's tests have the global that tests/document/rig.h describes.
files["tests/document"] = { read_globals = { "rig" } }
