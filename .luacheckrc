std = "lua54"
max_line_length = 120
exclude_files = { "build", "tests/release/0.1" }

-- Definitions for the editor name their arguments and never use them.
files["scripts/types"] = { unused = false, unused_args = false }
