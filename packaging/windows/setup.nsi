; builder.py defines VERSION, SUMMARY, TREE, KIBIBYTES and OUTPUT.

; A 64-bit installer also runs under a Wine without 32-bit support. NSIS for Windows lacks the stub.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif
!ifndef UNCOMPRESSED
  SetCompressor /SOLID lzma
  SetCompressorDictSize 64
!else
  SetCompress off
!endif

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh
!include Win\COM.nsh
!include Win\Propkey.nsh

!define APP_ID "svmdesk.svmdesk" ; the one that svmdesk/view/app.py gives its process
!define CLASSES "Software\Classes"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\svmdesk"
!define ICON "$INSTDIR\runtime\svmdesk.ico"
!define WINDOW "$INSTDIR\runtime\pythonw.exe"
!define WINDOW_ARGUMENTS '-I -B "$INSTDIR\runtime\open_window.py"'
!define SHORTCUT "$SMPROGRAMS\svmdesk.lnk"

Name "svmdesk"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\svmdesk"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation
RequestExecutionLevel user
ManifestDPIAware true
BrandingText "svmdesk ${VERSION}"

!define MUI_ICON "${TREE}\runtime\svmdesk.ico"
!define MUI_UNICON "${TREE}\runtime\svmdesk.ico"
!define MUI_WELCOMEPAGE_TEXT "${SUMMARY}.$\n$\nThis installs svmdesk ${VERSION} for you alone, in \
  place of any other version. It needs no administrator.$\n$\nsvmdesk is free software under the \
  GNU General Public License, version 3 or later."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION OpenWindow
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes svmdesk. Your tables, projects and settings stay."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program's file cannot be opened for writing.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "$INSTDIR\runtime\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\runtime\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
        "svmdesk is running. Close it, then choose Retry." /SD IDCANCEL IDCANCEL`
      Abort "svmdesk is still running. Nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

!macro EditPath action
  nsExec::ExecToLog '"$INSTDIR\runtime\python.exe" -I -B "$INSTDIR\runtime\user_path.py" \
    ${action} "$INSTDIR\bin"'
  Pop $0
  ${If} $0 != 0
    MessageBox MB_ICONEXCLAMATION "Your PATH could not be changed for $INSTDIR\bin." /SD IDOK
  ${EndIf}
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

!macro AnnounceAssociations
  System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
!macroend

!macro FileType id title
  WriteRegStr HKCU "${CLASSES}\${id}" "" "${title}"
  WriteRegStr HKCU "${CLASSES}\${id}" AppUserModelID "${APP_ID}"
  WriteRegStr HKCU "${CLASSES}\${id}\DefaultIcon" "" "${ICON}"
  ; Without these, "Open with" would offer Python.
  WriteRegStr HKCU "${CLASSES}\${id}\Application" ApplicationName "svmdesk"
  WriteRegStr HKCU "${CLASSES}\${id}\Application" ApplicationIcon "${ICON}"
  WriteRegStr HKCU "${CLASSES}\${id}\shell\open\command" "" '"${WINDOW}" ${WINDOW_ARGUMENTS} "%1"'
!macroend

!macro Offer ending
  WriteRegStr HKCU "${CLASSES}\.${ending}\OpenWithProgids" svmdesk.table ""
!macroend

!macro Withdraw ending
  DeleteRegValue HKCU "${CLASSES}\.${ending}\OpenWithProgids" svmdesk.table
!macroend

!macro ForEachTable action
  !insertmacro ${action} csv
  !insertmacro ${action} tsv
  !insertmacro ${action} xlsx
  !insertmacro ${action} xls
  !insertmacro ${action} ods
  !insertmacro ${action} arff
  !insertmacro ${action} tab
  !insertmacro ${action} mat
  !insertmacro ${action} parquet
  !insertmacro ${action} sav
  !insertmacro ${action} zsav
  !insertmacro ${action} dta
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${RunningX64}
    MessageBox MB_ICONSTOP "svmdesk needs 64-bit Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Function OpenWindow
  SetOutPath "$DOCUMENTS"
  Exec '"${WINDOW}" ${WINDOW_ARGUMENTS}'
FunctionEnd

; The task bar pins and groups a window under the shortcut that has the same id.
Function IdentifyShortcut
  !insertmacro ComHlpr_CreateInProcInstance ${CLSID_ShellLink} ${IID_IPersistFile} r0 ""
  ${If} $0 P<> 0
    ${IPersistFile::Load} $0 '("${SHORTCUT}", ${STGM_READWRITE})'
    ${IUnknown::QueryInterface} $0 '("${IID_IPropertyStore}", .r1)'
    ${If} $1 P<> 0
      System::Call 'shlwapi::SHStrDupW(w "${APP_ID}", *p .r4)'
      System::Call '*${SYSSTRUCT_PROPERTYKEY}(${PKEY_AppUserModel_ID})p.r2'
      System::Call '*${SYSSTRUCT_PROPVARIANT}(${VT_LPWSTR},,p r4)p.r3'
      ${IPropertyStore::SetValue} $1 '($2, $3)'
      ${IPropertyStore::Commit} $1 ""
      ${IPersistFile::Save} $0 '("${SHORTCUT}", 1)'
      ${IUnknown::Release} $1 ""
      System::Call 'ole32::CoTaskMemFree(p r4)'
      System::Free $2
      System::Free $3
    ${EndIf}
    ${IUnknown::Release} $0 ""
  ${EndIf}
FunctionEnd

Section
  !insertmacro WaitUntilClosed pythonw.exe
  !insertmacro WaitUntilClosed python.exe
  ; An older version's modules must not mix with these.
  ${If} ${FileExists} "$INSTDIR\runtime\open_window.py"
    RMDir /r "$INSTDIR\runtime"
  ${EndIf}
  SetOutPath "$INSTDIR"
  File "${TREE}\licences.txt"
  SetOutPath "$INSTDIR\bin"
  File "${TREE}\svmdesk.exe"
  SetOutPath "$INSTDIR\runtime"
  File /r "${TREE}\runtime\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  SetOutPath "$DOCUMENTS" ; the shortcut's working folder
  CreateShortcut "${SHORTCUT}" "${WINDOW}" '${WINDOW_ARGUMENTS}' "${ICON}" 0 SW_SHOWNORMAL "" \
    "${SUMMARY}"
  Call IdentifyShortcut

  !insertmacro FileType svmdesk.project "svmdesk project"
  !insertmacro FileType svmdesk.table "Table"
  WriteRegStr HKCU "${CLASSES}\.svmdesk" "" svmdesk.project
  !insertmacro ForEachTable Offer
  !insertmacro AnnounceAssociations
  !insertmacro EditPath add

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "svmdesk"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${ICON}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize ${KIBIBYTES}
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed pythonw.exe
  !insertmacro WaitUntilClosed python.exe
  !insertmacro EditPath remove
  Delete "${SHORTCUT}"
  DeleteRegKey HKCU "${CLASSES}\svmdesk.project"
  DeleteRegKey HKCU "${CLASSES}\svmdesk.table"
  DeleteRegKey HKCU "${CLASSES}\.svmdesk"
  !insertmacro ForEachTable Withdraw
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  !insertmacro AnnounceAssociations

  RMDir /r "$INSTDIR\runtime"
  Delete "$INSTDIR\bin\svmdesk.exe"
  Delete "$INSTDIR\licences.txt"
  Delete "$INSTDIR\uninstall.exe"
  ; Only if empty: the user may have saved files here.
  RMDir "$INSTDIR\bin"
  RMDir "$INSTDIR"
SectionEnd
