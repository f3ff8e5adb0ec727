import ast
import inspect

import pytest

import actors


def test_each_public_name_is_what_a_type_checker_takes_it_for():
    body = ast.parse(inspect.getsource(actors)).body
    imports = next(node.body for node in body if isinstance(node, ast.If))
    declared, exported = {}, {}
    exec(ast.unparse(imports), {}, declared)
    exec("from actors import *", {}, exported)
    assert declared == exported
    assert set(declared) <= set(dir(actors))


def test_other_names_are_missing():
    with pytest.raises(AttributeError, match="'actors' has no attribute 'Kind'"):
        _ = actors.Kind
