#!/bin/sh
# Stands in for `ssh board`. The board is the folder "board", with the environment of the test and a banner.
echo >>logins
if [ -e down ] || { [ -e mark ] && [ -e stays-down ]; }; then
	echo "no route to the board" >&2
	exit 255
fi
printf 'Welcome\r\nto the board'
mkdir -p board && cd board && exec sh -c "$1"
