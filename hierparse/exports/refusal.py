from hierparse.errors import HierparseError


class NotExportable(HierparseError):
    """Names the part of a model that an export cannot hold."""

    def __init__(self, role: str, part: object) -> None:
        super().__init__(
            f"cannot export {role}, which is a {type(part).__name__}. An export holds "
            "hierparse's tagger or either of its parsers, with hierparse_bilstm encoders and any "
            "of its embedders but hierparse_fasttext and hierparse_transformer"
        )
