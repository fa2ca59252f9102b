# Runs a reproducer until the driver crashes, calls exit or hangs. $exits is set if its call to exit is the fault.
set confirm off
set pagination off
set width 0
set follow-fork-mode child
set disable-randomization off
set print frame-arguments none
set print thread-events off
set print inferior-events off
set breakpoint pending on
handle SIGALRM stop print
break reproduce
run
# From here on a child is the driver's own, such as a linker.
set follow-fork-mode parent
delete
if $exits
  break exit
end
continue
echo \n-- backtrace --\n
if $_siginfo.si_signo == 14
  thread apply all backtrace 16
else
  backtrace 48
end
echo \n-- end --\n
