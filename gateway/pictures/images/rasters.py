"""PNG, JPEG, GIF and WebP."""

import io
import warnings

from PIL import Image, UnidentifiedImageError

from gateway.pictures.images.limits import broken, check_size, too_large

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


def decoded(data: bytes, what: str) -> Image.Image:
    """The first frame. Its size is checked before any pixel is read."""
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
        check_size(image.width, image.height, what)
        image.load()
    except Image.DecompressionBombError:
        raise too_large(f"{what} would unpack to too many pixels") from None
    except UnidentifiedImageError:
        raise broken(f"{what} is not a picture that can be read") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise broken(f"{what} is broken: {error}") from None
    return image


def encoded(image: Image.Image, kind: str = "PNG") -> bytes:
    data = io.BytesIO()
    image.save(data, kind)
    return data.getvalue()
