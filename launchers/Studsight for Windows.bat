@echo off
rem Double-click to play. The first run fetches uv, Python and the libraries; later ones need no internet.
cd /d "%~dp0.."
if not exist pyproject.toml (
  echo Unpack the ZIP first: right-click it and choose Extract All.
  pause
  exit /b 1
)
set "PATH=%USERPROFILE%\.local\bin;%PATH%"
where uv >nul 2>nul
if errorlevel 1 (
  echo Studsight needs uv, a free Python installer from astral.sh, and will fetch it now.
  pause
  powershell -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex"
)
uv run --no-dev studsight play %*
if errorlevel 1 pause
