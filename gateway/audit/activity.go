package audit

import "time"

// Activity is counts of what the log holds for a period, and nothing else of it.
type Activity struct {
	Period     string         `json:"period"`
	Since      time.Time      `json:"since"`
	Total      int            `json:"total"`
	ByAction   map[string]int `json:"byAction"`
	ByTab      map[string]int `json:"byTab"`
	ByOrigin   map[string]int `json:"byOrigin"`
	ByOutcome  map[string]int `json:"byOutcome"`
	ByApproval map[string]int `json:"byApproval"`
	ByTime     map[string]int `json:"byTime"`
}

// Summarize counts the last "day" by the hour, or the last "week" by the day, in now's time zone.
func Summarize(sink Sink, period string, now time.Time) (Activity, error) {
	days, bucket := 1, "2006-01-02T15:00"
	if period == "week" {
		days, bucket = 7, time.DateOnly
	}
	activity := Activity{
		Period: period, Since: now.AddDate(0, 0, -days).Truncate(time.Second),
		ByAction: map[string]int{}, ByTab: map[string]int{}, ByOrigin: map[string]int{},
		ByOutcome: map[string]int{}, ByApproval: map[string]int{}, ByTime: map[string]int{},
	}
	count := func(counts map[string]int, key string) {
		if key != "" {
			counts[key]++
		}
	}
	for row, err := range sink.Newest() {
		if err != nil || row.Time.Before(activity.Since) {
			return activity, err
		}
		activity.Total++
		count(activity.ByAction, row.Action)
		count(activity.ByTab, row.Ref)
		count(activity.ByOrigin, row.Origin)
		count(activity.ByOutcome, row.Outcome)
		count(activity.ByTime, row.Time.In(now.Location()).Format(bucket))
		if row.Approval != nil {
			count(activity.ByApproval, string(row.Approval.Outcome))
		}
	}
	return activity, nil
}
