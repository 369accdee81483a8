import unicodedata

import pytest

from motifbridge import MotifbridgeError
from motifbridge_models.runtime.styles import style_path


@pytest.mark.parametrize("name", ["हिन्दी", "தமிழ்", "เพลงลูกทุ่ง", "می\u200cخواهم", "lo-fi 2", "café", "民歌"])
def test_a_style_can_be_named_in_any_script(name):
    assert style_path(name).stem == unicodedata.normalize("NFKC", name)
    assert style_path(unicodedata.normalize("NFD", f" {name.upper()} ")) == style_path(name)


@pytest.mark.parametrize("name", ["", "../mine", "a/b", "a.b", "\u0301a", "a\u202eb", "a" * 65, "𠀀" * 64])
def test_a_name_is_never_a_path(name):
    with pytest.raises(MotifbridgeError, match="use up to 64 letters"):
        style_path(name)
