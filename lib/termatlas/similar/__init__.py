"""Similar papers and search across Russian and English. docs/similar.md has the methods."""

from termatlas.errors import UserError
from termatlas.paths import locate
from termatlas.settings import SimilarSettings


def check_settings(settings: SimilarSettings) -> None:
    """Refuses, before any work is done, what the stage would fail on at the end of a run."""
    from termatlas.similar.dictionary import read_dictionary
    from termatlas.similar.model_files import read_model
    from termatlas.similar.vector_files import first_width

    if settings.dictionary:
        read_dictionary(locate(settings.dictionary))
    if settings.method == "encoder":
        read_model(settings.encoder)
    files = [name for name in (settings.vectors_ru, settings.vectors_en) if name]
    if files and settings.method != "vectors":
        raise UserError('Files of word vectors need similar.method = "vectors".')
    widths = [first_width(locate(name)) for name in files]
    if settings.method == "vectors" and settings.bridge == "aligned":
        if len(files) < 2:
            raise UserError(
                'similar.bridge "aligned" needs similar.vectors_ru and similar.vectors_en.'
            )
        if widths[0] != widths[1]:
            raise UserError(
                f"The vectors are not aligned: the Russian ones have {widths[0]} numbers "
                f"and the English ones {widths[1]}."
            )
