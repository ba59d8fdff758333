"""The shipped library, read once for all its tests."""

from verify.language.files.modules import Loader
from verify.language.terms.locate import library_root
from verify.run.files import library_files

LOADER = Loader()
# Each file by the name that `use` takes.
MODULES = {
    ".".join(path.relative_to(library_root()).with_suffix("").parts): LOADER.load(path) for path in library_files()
}
CLAIMS = {claim.name: claim for module in MODULES.values() for claim in module.claims}
DEFINITIONS = {each.name: each for module in MODULES.values() for each in module.definitions}
HOMES = {claim.name: home for home, module in MODULES.items() for claim in module.claims}


def names(kind):
    return [name for name, claim in CLAIMS.items() if claim.kind == kind]
