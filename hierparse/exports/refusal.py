from hierparse.errors import HierparseError


class NotExportable(HierparseError):
    """Names the part of a model that an export cannot hold."""

    def __init__(self, role: str, part: object) -> None:
        super().__init__(
            f"cannot export {role}, which is a {type(part).__name__}. An export holds "
            "hierparse_tagger or hierparse_biaffine_parser with hierparse_bilstm encoders, over "
            "trained embeddings, characters and hierparse_vectors"
        )
