return { name = "broad", version = "0.2", depends = { "rural" } }
