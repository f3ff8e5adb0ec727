import base64
import io
import struct
import zlib

from PIL import Image

RED = (255, 0, 0)


def svg(body, size='width="40" height="20"'):
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {names} {size}>{body}</svg>"


def picture(size=(8, 4), colour=RED, kind="PNG"):
    data = io.BytesIO()
    Image.new("RGB", size, colour).save(data, kind)
    return data.getvalue()


def uri(data, mime="image/png"):
    data = data.encode() if isinstance(data, str) else data
    return f"data:{mime};base64,{base64.b64encode(data).decode()}"


def claiming(width, height):
    """A small PNG whose header says that it is this large."""
    png, header = picture(), b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]
