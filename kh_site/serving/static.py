from whitenoise.storage import CompressedManifestStaticFilesStorage as Compressed

_, _IMPORTS = Compressed._js_module_import_aggregation_patterns


class StaticStorage(Compressed):  # type: ignore[misc]
    """Compressed, and named by content, in our scripts' imports too: or a module would run twice.

    Django's own switch for that takes in every script, and htmx's extensions name missing files.
    """

    patterns = (*Compressed.patterns, ("js/*.js", _IMPORTS))
