"""Runs cvc5 on SMT-LIB from standard input. Its build with finite fields has no command."""

import signal
import sys

import cvc5

# cvc5's own limit does not interrupt the search for a Gröbner basis.
signal.alarm(120)

solver = cvc5.Solver(cvc5.TermManager())
parser = cvc5.InputParser(solver)
parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, sys.stdin.read(), "query")
while not (command := parser.nextCommand()).isNull():
    sys.stdout.write(command.invoke(solver, parser.getSymbolManager()))
