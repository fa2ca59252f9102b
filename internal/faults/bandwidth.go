package faults

var bandwidth = []Fault{}
