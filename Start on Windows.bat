@echo off
rem Double-click this file to start PCA Explorer. It finds a Python, and run.py does the rest.
setlocal
title PCA Explorer
pushd "%~dp0"
if not exist run.py goto alone

rem Each is tried, since "python" may be too old, or only a link to the Microsoft Store.
set "python="
for %%P in ("py -3" python python3 .venv\Scripts\python) do if not defined python call :try %%P
if defined python goto start
echo PCA Explorer needs Python 3.11 or newer, and found none on this computer. Python is free:
echo.
echo   1. Get it from https://www.python.org/downloads/ and install it.
echo   2. Double-click this file again.
goto failed

:try
call %~1 -B -c "import run" <nul >nul 2>&1
if %errorlevel% equ 0 set "python=%~1"
exit /b

:alone
echo This file works only inside the PCA Explorer folder. If that is still a zip file,
echo right-click the zip, choose "Extract All", and double-click this file in the new folder.
goto failed

:start
call %python% run.py
if %errorlevel% equ 0 exit /b 0
echo.
echo PCA Explorer has stopped. Double-click this file to start it again.

:failed
echo.
pause
exit /b 1
