#!/usr/bin/env bash
# trial.sh FOLDER: install, upgrade, use and uninstall dist/'s setup.exe under Wine 10, in a
# Debian 13 that is made in FOLDER on the first run. Needs what the build left in build/.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../common/trial_steps.sh"

root=$(realpath -m "${1:?Name a folder for the chroot.}")
[ -d "$root" ] || debootstrap --variant=minbase trixie "$root"
mount_system "$root"
if [ ! -e "$root/usr/lib/wine/wine64" ]; then
  apt_in "$root" update
  apt_in "$root" install --no-install-recommends wine wine64 fonts-{dejavu-core,liberation,wine}
fi
[ -d "$root/home/zoë m" ] || chroot "$root" useradd --create-home --home-dir "/home/zoë m" zoe

as_user() {
  local folder="/home/zoë m"
  [[ $PWD == "$root"/* ]] && folder=${PWD#"$root"}
  chroot --userspec=zoe:zoe "$root" env -C "$folder" HOME="/home/zoë m" USER="zoë m" \
    LC_ALL=C.UTF-8 PATH=/usr/bin WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml=" "$@"
}
export -f as_user
export root
wine() { as_user wine "$@"; }
registry() { wine reg query "$@" 2>/dev/null | iconv -f CP437 -t UTF-8 | tr -d '\r'; }

drive="$root/home/zoë m/.wine/drive_c"
rm -rf "$root/home/zoë m/.wine"
wine wineboot --init
trap 'as_user wineserver --kill || true' EXIT
as_user wineserver --wait
# NumPy needs functions that Windows's C runtime has and Wine 10's lacks.
micromamba create --yes --quiet --override-channels --channel conda-forge --platform win-64 \
  --no-deps --prefix "$checkout/build/trials/ucrt" ucrt
cp "$checkout/build/trials/ucrt/ucrtbase.dll" "$drive/windows/system32/"
profile=$(dirname "$(compgen -G "$drive/users/zo*/AppData")")
installed=$profile/AppData/Local/Programs/svmdesk
shortcut="$profile/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/svmdesk.lnk"
inside() { echo "C:${1#"$drive"}" | tr / '\134'; }
set_path() { wine reg add 'HKCU\Environment' /v Path /t REG_EXPAND_SZ /d "$1" /f >/dev/null; }
path_is() { [[ $(registry 'HKCU\Environment' /v Path) == *"REG_EXPAND_SZ    $1" ]]; }
own_path='%USERPROFILE%\tools'
set_path "$own_path"

# Simulate an older version: this build with another number, and a module that the upgrade must delete.
older=$checkout/build/trials/older
rm -rf "$older"
cp -al "$checkout/build/windows" "$older"
touch "$older/runtime/Lib/dropped.py"
makensis -V2 -DUNCOMPRESSED -DVERSION=0.0.1 -DSUMMARY=older -DKIBIBYTES=1 -DTREE="$older" \
  -DOUTPUT="$drive/older.exe" "$checkout/packaging/windows/setup.nsi"
cp "$checkout/dist/svmdesk-$version-setup.exe" "$drive/setup.exe"
wine 'C:\older.exe' /S
[ -f "$installed/runtime/Lib/dropped.py" ] || fail "the older version was not installed"
wine 'C:\setup.exe' /S
[ ! -e "$installed/runtime/Lib/dropped.py" ] || fail "the upgrade left an old module"
registry 'HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\svmdesk' /v DisplayVersion |
  grep -F "$version" >/dev/null || fail "the upgrade left the old version's number"
path_is "$own_path;$(inside "$installed/bin")" || fail "PATH is wrong"
for ending in $table_endings; do
  [[ $(registry "HKCU\\Software\\Classes\\.$ending\\OpenWithProgids") == *svmdesk.table* ]] ||
    fail ".$ending does not offer svmdesk"
done
echo "ok: install, and upgrade"

as_user wineserver --wait # Wine reads the new PATH only when it restarts
opener=$(inside "$installed/runtime/open_window.py")
pythonw=$(inside "$installed/runtime/pythonw.exe")
export opener pythonw
python3 "$checkout/packaging/smoke.py" --folder "$root/tmp" \
  "bash -c 'as_user wine cmd /c svmdesk \"\$@\"' -" \
  --window "bash -c 'as_user wine \"\$pythonw\" -I -B \"\$opener\" \"\$@\"' -"

table="$drive/mes données/été 1.csv"
project="$drive/mes données/été 1.svmdesk"
install -d -m 777 "$(dirname "$table")"
cp "$checkout/resources/examples/overlapping.csv" "$table"
wine cmd /c svmdesk fit "$(inside "$table")" --save "$(inside "$project")" >/dev/null
wine start "$(inside "$shortcut")"
window=$(photograph ". svmdesk$" wine-start-menu)
! wine 'C:\setup.exe' /S || fail "the installer ran over the open app"
close_window "$window"
# Windows reads file types from both HKCU and HKLM, but Wine reads only HKLM.
wine reg copy 'HKCU\Software\Classes' 'HKLM\Software\Classes' /s /f >/dev/null
wine start "$(inside "$project")"
close_window "$(photograph " 1.* svmdesk$" wine-project)"
echo "ok: the Start menu opens the app, and a project opens by its type"

as_user wineserver --wait
own_path+=$(printf ';C:\\folder%s' {1..120}) # longer than an NSIS string
set_path "$(inside "$installed/bin");$own_path"
cp "$project" "$installed/mine.svmdesk"
wine "$(inside "$installed/uninstall.exe")" /S
as_user wineserver --wait
[ "$(ls -A "$installed")" = mine.svmdesk ] || fail "the folder holds: $(ls -A "$installed")"
[[ -f $project && ! -e $shortcut ]] || fail "the project is gone, or the shortcut is not"
path_is "$own_path" || fail "PATH is not as it was"
! registry 'HKCU\Software\Classes' /s | grep svmdesk || fail "file types were left behind"
echo "ok: uninstalling leaves only the user's files"
