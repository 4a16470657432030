"""Stored models, taken apart and packed again as damage, other tools or strangers would."""

import io
import json
import tarfile
import zipfile


def members_of(model):
    if model.read_bytes().startswith(b"PK"):
        with zipfile.ZipFile(model) as export:
            return {name: export.read(name) for name in export.namelist()}
    with tarfile.open(model) as archive:
        return {m.name: archive.extractfile(m).read() for m in archive if m.isfile()}


def write_tar(path, members, *special_members):
    with tarfile.open(path, "w:gz") as archive:
        for member in special_members:
            archive.addfile(member)
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return path


def write_zip(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def with_json(members, name, changes):
    """The members with dotted keys of one JSON file set anew."""
    whole = json.loads(members[name])
    for dotted, value in changes.items():
        *parents, key = dotted.split(".")
        part = whole
        for parent in parents:
            part = part[parent]
        part[key] = value
    return members | {name: json.dumps(whole).encode() + b"\n"}
