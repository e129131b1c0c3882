//go:build !linux

package budget

func adviseHuge[T any]([]T) {}
