"""Workbooks written as raw XML, for those that no spreadsheet library would write."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

SHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
OFFICE = "urn:oasis:names:tc:opendocument:xmlns"
TWO_ROWS = "<row><c><v>1</v></c><c><v>0</v></c></row><row><c><v>2</v></c><c><v>1</v></c></row>"


def xlsx(rows, shared=""):
    """Style 1 is a duration, style 2 a date, and the prefix x stands for the sheet's namespace."""
    styles = "".join(f'<xf numFmtId="{number}"/>' for number in (0, 46, 14))
    return _zipped(
        {
            "_rels/.rels": _link("officeDocument", "xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": _link("worksheet", "worksheets/s.xml"),
            "xl/workbook.xml": f'<workbook xmlns="{SHEET}" xmlns:r="{LINKS}"><sheets>'
            '<sheet name="S" sheetId="1" r:id="r1"/></sheets></workbook>',
            "xl/styles.xml": f"<styleSheet><cellXfs>{styles}</cellXfs></styleSheet>",
            "xl/sharedStrings.xml": f"<sst><si><t>{shared}</t></si></sst>",
            "xl/worksheets/s.xml": f'<worksheet xmlns="{SHEET}" xmlns:x="{SHEET}">'
            f"<sheetData>{rows}</sheetData></worksheet>",
        }
    )


def ods_of_one_repeated_cell(rows, columns):
    return _zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f'<office:document-content xmlns:office="{OFFICE}:office:1.0" '
            f'xmlns:table="{OFFICE}:table:1.0"><office:body><office:spreadsheet>'
            f'<table:table table:name="S"><table:table-row table:number-rows-repeated="{rows}">'
            f'<table:table-cell table:number-columns-repeated="{columns}" '
            'office:value-type="float" office:value="1"/></table:table-row></table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def _link(kind, target):
    link = f'<Relationship Id="r1" Type="{LINKS}/{kind}" Target="{target}"/>'
    return f"<Relationships>{link}</Relationships>"


def _zipped(members):
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()
