"""Builds the zipped app bundle for Apple silicon."""

import plistlib
import stat
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from common.checkout import BUILD, DIST, fill_template, version
from common.folders import files_in, recreate_folder, write
from common.icon_files import ICNS_KINDS, icns, render_pngs
from common.pins import PYTHON_SERIES
from common.programs import BuildError
from common.runtime import assemble_runtime
from common.targets import MACOS, OLDEST_MACOS

from macos.bundle_check import binaries_in, bundle_faults
from macos.macho import arm64_slice

_IDENTIFIER = "app.svmdesk.svmdesk"
_UNIX = 3  # a zip entry's permissions apply only if its create_system is Unix


def build_app() -> Path:
    tree = recreate_folder(BUILD / "macos")
    contents = tree / "svmdesk.app/Contents"
    licences = assemble_runtime(MACOS, contents)
    for path in binaries_in(contents):
        if code := arm64_slice(path.read_bytes()):
            path.write_bytes(code)
    write(
        contents / "MacOS/svmdesk",
        fill_template("macos/svmdesk.sh", python=f"python{PYTHON_SERIES}"),
    )
    write(contents / "Resources/svmdesk.icns", icns(render_pngs(ICNS_KINDS)))
    write(contents / "Resources/licences.txt", licences.read_bytes())
    write(contents / "Info.plist", plistlib.dumps(_info()))
    if faults := list(bundle_faults(contents)):
        raise BuildError("\n".join(["The bundle is faulty:", *faults]))
    archive = DIST / f"svmdesk-{version()}-macos-arm64.zip"
    _zip(tree, archive)
    return archive


def _info() -> dict[str, object]:
    project_type = f"{_IDENTIFIER}.project"
    return {
        "CFBundleExecutable": "svmdesk",
        "CFBundleIconFile": "svmdesk.icns",
        "CFBundleIdentifier": _IDENTIFIER,
        "CFBundleInfoDictionaryVersion": "6.0",
        "CFBundleName": "svmdesk",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": version(),
        "CFBundleVersion": version(),
        "LSApplicationCategoryType": "public.app-category.education",
        # The executable is a script, for which macOS would otherwise ask for Rosetta.
        "LSArchitecturePriority": ["arm64"],
        "LSRequiresNativeExecution": True,
        "LSMinimumSystemVersion": OLDEST_MACOS,
        "NSHighResolutionCapable": True,
        "NSPrincipalClass": "NSApplication",
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": "svmdesk project",
                "CFBundleTypeIconFile": "svmdesk.icns",
                "CFBundleTypeRole": "Editor",
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [project_type],
            },
            {
                "CFBundleTypeName": "Table",
                "CFBundleTypeRole": "Viewer",
                "LSHandlerRank": "Alternate",
                "LSItemContentTypes": [
                    "public.comma-separated-values-text",
                    "public.tab-separated-values-text",
                    "com.microsoft.excel.xls",
                    "org.oasis-open.opendocument.spreadsheet",
                    "org.openxmlformats.spreadsheetml.sheet",
                ],
            },
            {
                # These formats have no type identifiers. They need an entry of their own, as macOS
                # ignores extensions in an entry that lists identifiers.
                "CFBundleTypeName": "Data set",
                "CFBundleTypeRole": "Viewer",
                "LSHandlerRank": "Alternate",
                "CFBundleTypeExtensions": ["arff", "tab", "mat", "parquet", "sav", "zsav", "dta"],
            },
        ],
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": project_type,
                "UTTypeDescription": "svmdesk project",
                "UTTypeConformsTo": ["public.data", "public.content"],
                "UTTypeTagSpecification": {"public.filename-extension": ["svmdesk"]},
            }
        ],
    }


def _zip(tree: Path, destination: Path) -> None:
    with ZipFile(destination, "w") as archive:
        for path in files_in(tree):
            entry = ZipInfo.from_file(path, path.relative_to(tree), strict_timestamps=False)
            mode = 0o755 if path.parent.name == "MacOS" else 0o644
            entry.create_system, entry.external_attr = _UNIX, (stat.S_IFREG | mode) << 16
            archive.writestr(entry, path.read_bytes(), ZIP_DEFLATED)
