@echo off
rem Installs the `motifbridge` command and its MIDI ports on Windows, for someone with no Python.
rem Run it again to upgrade. Extras may follow: scripts\install.cmd "train,plot"
setlocal
pushd "%~dp0.."
set "get=winget install --exact --source winget --id"
set "PATH=%PATH%;%LOCALAPPDATA%\Microsoft\WinGet\Links"
set "loopmidi=%ProgramFiles(x86)%\Tobias Erichsen\loopMIDI\loopMIDI.exe"
set "ports=HKCU\Software\Tobias Erichsen\loopMIDI\Ports"
set "project=."
set "torch="
if not "%~1"=="" set "project=.[%~1]"
if not "%~1"=="" set "torch=--torch-backend auto"

rem ONNX Runtime and the MIDI library need Microsoft's C++ library.
if not exist "%SystemRoot%\System32\msvcp140_1.dll" call %get% "Microsoft.VCRedist.2015+.x64"
call uv --version >nul 2>&1
if not "%errorlevel%"=="0" call %get% astral-sh.uv
rem Where winget may not make links, it adds uv's own folder to the PATH of later terminals only.
for /d %%d in ("%LOCALAPPDATA%\Microsoft\WinGet\Packages\astral-sh.uv_*") do set "PATH=%PATH%;%%~d"

rem Python 3.12, because every system has wheels for it. uv fetches it if it is missing.
call uv tool install --force --reinstall-package motifbridge --python 3.12 %torch% "%project%"
if not "%errorlevel%"=="0" goto failed
call uv tool update-shell

rem Windows has no virtual ports of its own. loopMIDI makes those that its settings name, as it starts.
for %%p in (out out2 in) do reg add "%ports%" /v "motifbridge %%p" /t REG_DWORD /d 1 /f >nul
if not exist "%loopmidi%" call %get% TobiasErichsen.loopMIDI
if exist "%loopmidi%" start "" /min "%loopmidi%"
echo If loopMIDI was already running, quit it and open it again to get the new ports.

for /f "delims=" %%b in ('uv tool dir --bin') do set "PATH=%%b;%PATH%"
call motifbridge doctor
if not "%errorlevel%"=="0" goto failed
echo Done. In a new terminal, try: motifbridge demo
exit /b 0

:failed
echo The install is not complete; the lines above say why.
exit /b 1
