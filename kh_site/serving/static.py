from whitenoise.storage import CompressedManifestStaticFilesStorage


class StaticStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Compressed, and named by content, in scripts' imports too: or a module would run twice."""

    support_js_module_import_aggregation = True
