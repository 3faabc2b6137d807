package batch

import "context"

// File describes the file that a batch was imported from.
type File struct {
	// UploadID is zero unless the file was uploaded in the console.
	UploadID int64 `json:"upload_id,omitempty"`
	// UnreadColumns and UnreadSheets name the parts of it that were not imported.
	UnreadColumns []string `json:"unread_columns,omitempty"`
	UnreadSheets  []string `json:"unread_sheets,omitempty"`
	// OutdatedRows counts the rows of an export that show a value which has since
	// been replaced. The later value stays, though the file may seem to ask otherwise.
	OutdatedRows int `json:"outdated_rows,omitempty"`
}

// saveOutdatedRows completes the batch's File, once every row is staged.
func (st *stager) saveOutdatedRows(ctx context.Context) error {
	if st.batch.File == nil || st.outdated == 0 {
		return nil
	}
	file := *st.batch.File
	file.OutdatedRows = st.outdated
	return inState(st.store.db.WithContext(ctx), st.batch.ID, Staging).Select("file").Updates(&Batch{File: &file}).Error
}
