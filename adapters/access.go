package adapters

// AccessQuery asks for a tab's Access.
type AccessQuery struct {
	// Keeping means that it only follows a read, and so is no operation of its own to the user.
	Keeping bool `json:"keeping"`
}

// Access is what has to be the same for an earlier read of a tab to be served again. Both parts are only compared.
type Access struct {
	Document string `json:"document"`
	// Terms stands for the origin, the open frames and whether field values are withheld.
	Terms string `json:"terms"`
}
