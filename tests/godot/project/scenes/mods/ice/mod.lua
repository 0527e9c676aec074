return { name = "ice", version = "1.0" }
