-- The mods that `depends` names are loaded before this one.
return { name = "my_mod", version = "0.1.0", depends = {} }
