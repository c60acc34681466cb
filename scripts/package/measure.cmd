@echo off
rem Double-click this file. It runs the quick suite on every OpenCL device, and leaves quick.csv and
rem quick.html beside itself. The page has pictures only if gnuplot is installed.
pushd "%~dp0"
if not exist bin\clsweep.exe (
    echo Please unpack the whole archive first, with "Extract All".
    goto end
)
bin\clsweep.exe run --quick -o quick.csv %*
rem Status 1 means that a row failed, and that is worth a report too.
if errorlevel 2 goto end
bin\clsweep.exe report quick.csv -o quick.html
if errorlevel 2 goto end
echo.
echo Open quick.html to see the results. quick.csv is the file to send. Both are in this folder:
cd
:end
popd
pause
