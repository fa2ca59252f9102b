#!/bin/sh
# C-Vise runs this in a folder that holds a smaller source. It asks clconform whether that source still shows the fault.
mkfifo answer && exec 3<>answer || exit 1
echo "$PWD" >"$QUESTIONS"
read -r verdict <&3
[ "$verdict" = true ]
