package prose

// Words are hashed by FNV-1a, a rune at a time as they are scanned. hash/fnv takes only bytes, and
// would need each word copied into lower case first.
const hashStart, hashPrime = 14695981039346656037, 1099511628211

// golden spreads the bits of a hash.
const golden = 0x9e3779b97f4a7c15

func mix(hash uint64, r rune) uint64 { return (hash ^ uint64(r)) * hashPrime }

// extend returns the hash of a sequence of words with one more.
func extend(key, word uint64) uint64 { return key*golden + word }

// hashOf ignores the letter case of ASCII.
func hashOf(text string) uint64 {
	hash := uint64(hashStart)
	for i := range len(text) {
		hash = mix(hash, rune(text[i]|caseBit))
	}
	return hash
}

// slotOf returns the slot in Terms of a term's hash. It is never zero, which stands for no term.
func slotOf(hash uint64) uint32 { return max(uint32(hash*golden>>40)%TermBits, 1) }
