name: Installers

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  tests:
    name: Tests on the ${{ matrix.versions }} versions
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        include:
          - { versions: pinned, python: "3.12", constraints: packaging/requirements.txt }
          - { versions: newest, python: "3.14", constraints: "" }
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - name: The tag names the version
        if: github.ref_type == 'tag'
        working-directory: packaging
        run: test "$GITHUB_REF_NAME" = "v$(python -c 'from common.checkout import version; print(version())')"
      - name: Install Qt's libraries and the programs that check the exports
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends libegl1 libgl1 libxkbcommon0 \
            fonts-dejavu-core libsvm-tools librsvg2-bin poppler-utils texlive-latex-base \
            texlive-pictures lmodern libreoffice-calc-nogui
      - run: python packaging/run.py test
        env:
          PIP_CONSTRAINT: ${{ matrix.constraints }}

  installer:
    name: Installer for ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-24.04 }
          - { system: windows, runner: windows-2022 }
          - { system: macos, runner: macos-15 }
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Install the Linux build's programs
        if: matrix.system == 'linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y appstream desktop-file-utils libegl1 libgl1 libxkbcommon0 xvfb
      - name: Install NSIS
        if: matrix.system == 'windows'
        run: |
          choco install nsis --yes --no-progress
          echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"

      - run: python packaging/build.py ${{ matrix.system }}

      - name: Install, smoke-test and remove the Debian package
        if: matrix.system == 'linux'
        run: |
          sudo apt-get install -y ./dist/*.deb
          xvfb-run -a python packaging/smoke.py svmdesk
          sudo apt-get remove -y svmdesk
          test ! -e /usr/lib/svmdesk
      - name: Install, smoke-test and remove the Windows app
        if: matrix.system == 'windows'
        shell: pwsh
        run: |
          $app = "$env:LOCALAPPDATA/Programs/svmdesk".Replace('\', '/')
          Start-Process (Get-Item dist/*-setup.exe).FullName /S -Wait
          python packaging/smoke.py "'$app/bin/svmdesk.exe'" `
            --window "'$app/runtime/pythonw.exe' -I -B '$app/runtime/open_window.py'"
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          Start-Process "$app/uninstall.exe" /S -Wait
          if (Test-Path "$app/runtime") { throw 'The uninstaller left the app behind.' }
      - name: Unpack and smoke-test the macOS app
        if: matrix.system == 'macos'
        run: |
          ditto -x -k dist/*.zip /Applications
          # The window starts through Launch Services, which reads Info.plist as the Finder does.
          cat > open-window <<'END'
          open -W -n -a /Applications/svmdesk.app \
            --env "SVMDESK_REPORT_AND_QUIT=$PWD/$SVMDESK_REPORT_AND_QUIT" --args "$PWD/$1"
          END
          python packaging/smoke.py /Applications/svmdesk.app/Contents/MacOS/svmdesk \
            --window "sh '$PWD/open-window'"

      - uses: actions/upload-artifact@v7
        with:
          name: svmdesk-${{ matrix.system }}
          path: dist/
          if-no-files-found: error
